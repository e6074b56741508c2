"""The features of a pair of clusters, in the order of the columns that hold them."""

# What the candidates between the two clusters say.
AFFINITY_FEATURES = (
    "affinity_mean",
    "affinity_max",
    "affinity_min",
    "link_density",  # The share of the new mention pairs that are candidates.
    "link_support",  # The share of the smaller cluster's mentions that have a candidate.
    "smaller_size",  # Logarithms of the numbers of mentions.
    "larger_size",
)

# Lee et al. 2012, Table 2: the features that come from the clusters' own words.
WORD_FEATURES = (
    "entity_heads",
    "event_lemmas",
    "synonym_links",
    "similar_words",
    "number",
    "gender",
    "animacy",
    "name_type",
)

# Lee et al. 2012, Table 2: the features that come from other clusters. `same_arg0` says that two
# events have one entity as their Arg0; `arg0_of_same` that two entities are the Arg0 of one event.
_ROLES = ("arg0", "arg1", "arg2", "time", "location")
SHARED_ROLES = (
    *(f"same_{role}" for role in (*_ROLES, "left", "right")),
    *(f"{role}_of_same" for role in _ROLES),
)
ROLE_FEATURES = (
    *SHARED_ROLES,
    "shared_roles",  # The paper's count, which has no bound in a large story.
    "shared_roles_each",  # The same for each mention of the smaller cluster, and at most 4.
)

FEATURES = (*AFFINITY_FEATURES, *WORD_FEATURES, *ROLE_FEATURES)
