"""The tokens that models took and gave, response by response and in totals."""
