"""Chart records to Vega-Lite, SVG and PNG. These modules load altair, so import them only to draw."""
