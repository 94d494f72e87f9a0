"""What several rules work out about a project. Nothing here reports a fault."""
