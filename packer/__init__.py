"""From a query to ranked facts to an SMC/1 packet."""
