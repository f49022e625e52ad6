from graphify.check.soundness import examine as examine
