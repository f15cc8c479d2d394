"""Our facts against those of independent tools, on checkouts of real projects."""
