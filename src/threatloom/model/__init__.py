"""The ontology and the frozen data types that every stage shares."""
