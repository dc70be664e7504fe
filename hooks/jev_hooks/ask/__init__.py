"""AskUserQuestion: answer for the user where there is a ground for it, and leave the rest to them."""
