"""What is asked of a fit: its errors, how it varies, and the terms of its steps."""
