"""Who is in the class, from the stored submissions, gradebooks and sheets of teams."""
