"""Who may call what, how often, and what each caller may see."""
