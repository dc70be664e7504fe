"""AskUserQuestion: answer what is already settled, and leave the rest to the person."""
