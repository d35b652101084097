"""The one custom component: its Python side and its ES modules."""
