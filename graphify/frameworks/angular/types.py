"""The type of what Angular injects."""

from graphify.languages.javascript.checking.packages import Declarations, T, generic_function
from graphify.languages.javascript.terms import Named

TYPES = Declarations({"inject": generic_function(T, returns=Named(T))})
