"""Tables, connections, the embedded server, bulk copy and the query loader."""
