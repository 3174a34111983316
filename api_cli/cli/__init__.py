"""The Click commands: each reads its arguments, makes a public call, and prints what came of it."""
