"""A study: its plan in study.toml, the claims, the charts and the findings."""
