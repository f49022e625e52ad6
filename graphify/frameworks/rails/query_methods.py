"""The methods of Active Record's classes, relations and records, by what they return and do."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _with_bangs(text: str) -> frozenset[str]:
    return _words(text) | {f"{name}!" for name in text.split()}


# These name associations.
JOINS = _words("includes joins left_joins left_outer_joins preload eager_load missing associated")
GIVE_A_RELATION = JOINS | _words(
    """all where not rewhere order reorder reverse_order in_order_of limit offset group regroup having select
    reselect distinct references merge or and none unscoped unscope only except excluding without lock from
    readonly extending create_with strict_loading with invert_where annotate load load_async reload reset
    in_batches page per paginate"""
)
_CREATES = _with_bangs("create find_or_create_by create_or_find_by first_or_create")
BUILDS = _words("new build find_or_initialize_by first_or_initialize")
# With a number, these give an array.
ENDS = _words("first last take")
GIVE_A_RECORD = (
    _CREATES
    | BUILDS
    | _with_bangs("first second third last take find_by")
    | _words("find sole find_sole_by find_signed find_signed! find_by_token_for find_by_token_for!")
)
PASS_A_RECORD = _CREATES | BUILDS | {"find_each"}
PASS_RECORDS = _words("find_in_batches in_batches")
WRITES = (
    _CREATES
    | _with_bangs("update insert insert_all")
    | _words(
        """update_all delete delete_all delete_by destroy destroy_all destroy_by upsert upsert_all touch_all
        update_counters increment_counter decrement_counter"""
    )
)
READS = (GIVE_A_RELATION | GIVE_A_RECORD | PASS_RECORDS) - {
    "new",
    "build",
    "create",
    "create!",
    "none",
} | _words("find_each count sum average minimum maximum pluck pick ids exists? any? many? none? empty? size")
# The symbols that these are passed name columns. So do the keys of the hash that any query is passed.
TAKE_COLUMNS = _words(
    """order reorder group select reselect pluck pick count sum average minimum maximum in_order_of touch
    increment_counter decrement_counter update_attribute update_column increment! decrement! toggle!"""
)
TAKE_NO_COLUMNS = JOINS | _words(
    """find_each find_in_batches in_batches paginate unscope with save save! insert_all insert_all! upsert_all
    reload lock! destroy destroy!"""
)
RECORD_WRITES = _with_bangs("save update destroy update_attributes update_attribute") | _words(
    "update_column update_columns delete touch increment! decrement! toggle!"
)
RECORD_READS = _words("reload lock!")
OF_EVERY_RECORD = _words(
    """errors valid? invalid? new_record? persisted? destroyed? changed? changes attributes to_param to_s
    as_json to_json class nil? blank? present? presence dup clone freeze tap inspect"""
)
