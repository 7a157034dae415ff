"""How many reports name each merged node, so that overviews need not count them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "tallies",
        sa.Column("node", sa.Text(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("reports", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("node"),
    )
    op.execute(
        """
        INSERT INTO tallies (node, type, name, reports)
        SELECT node, coalesce((SELECT type FROM names WHERE id = node), kind),
            (SELECT name FROM mentions WHERE name_id = node ORDER BY report_id, node_id LIMIT 1),
            reports
        FROM (
            SELECT coalesce(cluster, name_id) AS node, min(mentions.type) AS kind,
                count(DISTINCT report_id) AS reports
            FROM mentions LEFT JOIN names ON names.id = name_id
            GROUP BY coalesce(cluster, name_id)
        ) AS counted
        """
    )
    op.create_index("ix_tallies_type", "tallies", ["type", "reports"])
    op.create_index("ix_tallies_reports", "tallies", ["reports"])
    op.create_index("ix_reports_origin", "reports", ["origin", "published", "id"])
