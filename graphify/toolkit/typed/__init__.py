"""What languages with declared, nominal types share: Java, C#, Go, Rust, C and C++.

Extraction turns a file into the records of `records`. A language subclasses `walker.TypedWalker` once, for
its state, and lists its handler functions in a `walker.Grammar`. `interface` publishes the declarations.

Linking turns the records into edges. A language subclasses `rules.Rules` once, to say what its names mean.
`evaluate.Evaluator` then types the expressions, `overloads` chooses among candidates, and `link.Linker` adds
the edges. Those two classes have hooks too, which Java, the plainest example, does not need.

For frameworks, a language subclasses `recorder.TypedRecorder` and `code.TypedCode`.
"""
