"""What the methods of Eloquent's models, queries and collections do, by their names."""

import re


def _one_of(names: str) -> re.Pattern[str]:
    return re.compile("|".join(names.split()))


# Of a query. A model hands these on to a new query.
GIVE_THE_QUERY = _one_of(
    r"(or)?[wW]here\w* (or)?[hH]aving\w* (or)?[hH]as(Morph)? (or)?[dD]oesntHave(Morph)? orderBy\w* groupBy\w*"
    r" (left|right|cross)?[jJ]oin\w* select(Raw|Sub)? addSelect distinct from(Raw|Sub)? latest oldest reorder"
    r" inRandomOrder limit take offset skip forPage union(All)? when unless tap scopes clone lockForUpdate"
    r" sharedLock with(out)?(Only|Count|Sum|Avg|Min|Max|Exists|Casts|Trashed|GlobalScopes?|WhereHas)?"
    r" onlyTrashed with(Pivot|PivotValue|Timestamps|Default) using as (latest|oldest)OfMany ofMany chaperone"
    r" query newQuery newModelQuery newQueryWithoutScopes on"
)
GIVE_A_MODEL = _one_of(
    r"first(OrFail|OrNew|OrCreate|Where)? sole find(OrFail|OrNew)? (force)?[cC]reate(Quietly|OrFirst)? make"
    r" updateOrCreate newModelInstance getModel"
)
GIVE_MODELS = _one_of("get all findMany cursor lazy(ById)? createMany hydrate")
READ = _one_of(
    r"first\w* sole find\w* get all cursor lazy\w* (simple|cursor)?[pP]aginate chunk\w* each(ById)?"
    r" pluck value count exists doesntExist sum avg min max updateOrCreate fresh refresh"
)
WRITE = _one_of(
    r"(force)?[cC]reate\w* firstOrCreate insert\w* update(Quietly|OrCreate|OrInsert|OrFail)? upsert destroy"
    r" (force)?[dD]elete(Quietly|OrFail)? truncate (in|de)crement save(Quietly|OrFail|Many)? restore"
    " touch push"
)
WRITE_THE_PIVOT = _one_of(r"attach detach sync\w* toggle updateExistingPivot")
# These take a column first, or a list of columns, or a map whose keys are columns.
NAME_COLUMNS = _one_of(
    r"(or)?[wW]here(Not)?(In|Null|Between|Like|Date|Year|Month|Day|Time|Column)? orderBy(Desc)?"
    r" groupBy latest oldest select addSelect pluck value sum avg min max firstWhere get first"
)
NAME_RELATIONS = _one_of(
    r"with(Only|Count|Sum|Avg|Min|Max|Exists|WhereHas)? load(Missing|Count)? (or)?[hH]as (or)?[dD]oesntHave"
    r" (or)?[wW]here(Has|DoesntHave|Relation)"
)
# These pass the query itself to a closure.
PASS_THE_QUERY = _one_of("(or)?[wW]here(Not)? when unless tap")

# Of a model itself.
GIVE_THE_MODEL = _one_of(
    r"fresh refresh fill forceFill load(Missing|Count)? replicate newInstance make(Hidden|Visible)"
)
OTHERS_OF_A_MODEL = _one_of(
    r"[gs]et(Attributes?|Relations?|RelationValue) getKey(Name)? getTable getMorphClass getOriginal getDirty"
    r" isDirty isClean wasChanged is(Not)? toArray toJson only relationLoaded unsetRelation trashed factory"
    r" observe addGlobalScope (creat|updat|sav|delet|restor)(ing|ed) retrieved"
)

# Of a collection.
KEEP_THE_ITEMS = _one_of(
    r"filter reject where\w* sort\w* values unique keyBy reverse shuffle slice take skip each"
    r" load\w* only except"
)
GIVE_AN_ITEM = _one_of("first(OrFail|Where)? last sole find get pop shift")
PASS_AN_ITEM = _one_of(
    "each map mapWithKeys flatMap filter reject first last every some contains sortBy(Desc)? groupBy keyBy"
    " partition sum transform unique"
)
