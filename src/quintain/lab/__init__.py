"""The designer's questions: study, claims, findings, rating, difference and tuning."""
