"""The tables as they are today. `migrations/` must build the same, and a test compares them."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData()


class Prose(TypeDecorator[str]):
    """Text from outside, which may hold the one character that PostgreSQL refuses."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


def report_key(name: str = "report_id", **options: Any) -> Column[str]:
    """A row with this key is deleted with its report."""
    return Column(name, ForeignKey("reports.id", ondelete="CASCADE"), primary_key=True, **options)


# The truth: reports, their graphs as extracted, and analysts' decisions.

reports = Table(
    "reports",
    metadata,
    Column("id", Text, primary_key=True),
    Column("source", Prose, nullable=False, index=True),
    Column("title", Prose),
    Column("publisher", Prose),
    Column("published", Date),
    Column("tlp", Text),
    Column("origin", Prose),
    Column("pinned", Text, nullable=False),  # the fields that a user set, divided by spaces
    Column("imported", Boolean, nullable=False),
    Index("ix_reports_origin", "origin", "published", "id"),
)
graphs = Table("graphs", metadata, report_key(), Column("graph", Text, nullable=False))
decisions = Table(
    "decisions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("report_id", Text, index=True),  # no foreign key: it outlives a removal
    Column("decision", Text, nullable=False),
    sqlite_autoincrement=True,
)
grades = Table(
    "grades",
    metadata,
    Column("source", Prose, primary_key=True),  # an origin, or the id of a report that has none
    Column("grade", Text, nullable=False),
)

# Derived from one report's text.

passages = Table(
    "passages",
    metadata,
    report_key(),
    Column("start", Integer, primary_key=True),
    Column("page", Integer),
    Column("text", Prose, nullable=False),
)
postings = Table(
    "postings",
    metadata,
    Column("term", Text, primary_key=True),
    report_key(index=True),
    Column("starts", Text, nullable=False),  # a passage's start for each occurrence
    sqlite_with_rowid=False,
)
sketches = Table("sketches", metadata, report_key(), Column("sketch", LargeBinary, nullable=False))
bands = Table(
    "bands",
    metadata,
    Column("band", BigInteger, primary_key=True),
    report_key(index=True),
    sqlite_with_rowid=False,
)
vectors = Table(
    "vectors",
    metadata,
    report_key(),
    Column("fingerprint", Text, nullable=False),  # of the model that made them
    Column("spans", LargeBinary, nullable=False),
    Column("vectors", LargeBinary, nullable=False),
)
copies = Table("copies", metadata, report_key(), report_key("copy_id", index=True))

# Derived from one report's graph and the decisions on it.

mentions = Table(
    "mentions",
    metadata,
    report_key(),
    Column("node_id", Prose, primary_key=True),
    Column("name_id", Text, nullable=False),
    Column("type", Text, nullable=False),
    Column("name", Prose, nullable=False),
    Column("mergeable", Boolean, nullable=False),
    Column("member", Text, nullable=False),
    Index("ix_mentions_name", "name_id", "report_id"),
    Index("ix_mentions_type", "type", "name_id", "report_id"),
    Index("ix_mentions_spelling", "name", postgresql_using="hash"),  # a URL can outgrow a B-tree
)
edges = Table(
    "edges",
    metadata,
    report_key(),
    Column("position", Integer, primary_key=True),
    Column("subject", Text, nullable=False),
    Column("subject_node", Prose, nullable=False),
    Column("relation", Text, nullable=False),
    Column("object", Text, nullable=False, index=True),
    Column("object_node", Prose, nullable=False),
    Column("assertion", Text, nullable=False),
    Index("ix_edges_subject", "subject", "report_id"),
)
statements = Table(
    "statements",
    metadata,
    Column("a", Text, primary_key=True),
    Column("b", Text, primary_key=True, index=True),
    Column("signal", Text, primary_key=True),
    report_key(index=True),
    Column("support", Text, nullable=False),
)

# Derived from all reports: each spelling of a name, the links between them, and nodes' counts.

names = Table(
    "names",
    metadata,
    Column("id", Text, primary_key=True),
    Column("type", Text, nullable=False),
    Column("name", Prose, nullable=False),
    Column("rank", Integer, nullable=False),  # how fit it is to stand for its cluster
    Column("cluster", Text, nullable=False, index=True),
    Column("sample", Text, nullable=False),  # the evidence that its links were judged on
)
name_keys = Table(
    "name_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("name_id", ForeignKey("names.id", ondelete="CASCADE"), primary_key=True, index=True),
    sqlite_with_rowid=False,
)
links = Table(
    "links",
    metadata,
    Column("a", ForeignKey("names.id", ondelete="CASCADE"), primary_key=True),
    Column("b", ForeignKey("names.id", ondelete="CASCADE"), primary_key=True, index=True),
    Column("signal", Text, primary_key=True),
    Column("score", Float, nullable=False),
    Column("reason", Prose, nullable=False),
    Column("verdict", Text, nullable=False),  # on the pair alone
    Column("status", Text, nullable=False, index=True),  # after its component was resolved
    Column("objection", Prose),
)
tallies = Table(
    "tallies",
    metadata,
    Column("node", Text, primary_key=True),  # a cluster, or the id of a name that joins none
    Column("type", Text, nullable=False),
    Column("name", Prose),  # as a report spells it; a cluster's label is chosen when it is read
    Column("reports", Integer, nullable=False, index=True),
    Index("ix_tallies_type", "type", "reports"),
)
