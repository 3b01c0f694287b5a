"""Machine code that is made from the flat program. Only integers reach it."""
