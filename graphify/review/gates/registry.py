"""The gates, in the order in which they are shown."""

# These compare the two commits. Each has a module of its name here, with `judge(change) -> Judgement`.
DIFF_GATES = {
    "stale_references": "No reference is left to something that was removed, renamed or made private.",
    "signature": "Every call fits the signature that it calls.",
    "sql_contract": "Every query and view still outputs the columns that its readers use.",
    "dataframe_schema": "Every data frame still has the columns and dtypes that its consumers read.",
    "data_drift": "Nothing uses a table or column that the schema removed or retyped.",
    "architecture": "No rule in the settings is newly broken.",
}

GATES = {
    "range_nonempty": "The range holds commits, unless HEAD is the base.",
    **DIFF_GATES,
    "dirty_working_tree": "No tracked file has uncommitted changes.",
    "graph_refresh": "The graph can be brought up to date.",
    "selfcheck": "`graphify check` finds no error that the base did not have.",
    "tests": "The test command succeeds.",
}
