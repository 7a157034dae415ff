"""Small stores that the workbench's and the MCP server's tests share."""

from types import SimpleNamespace

from tests.builders import graph


def weave_moths(loom):
    """Two vendors on one actor, a hedged and an AMBER fact, and a pair that waits in the queue."""
    graphs = {
        "acme": graph(
            "Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\n"
            "Velvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9.",
            title="Moths at the lamp",
            publisher="Acme Labs",
            published="2025-01-10",
            threat_actor="Velvet Moth",
            malware="Wickfire",
            location="Norway",
            domain="lamp-relay.net",
            relations=[
                ("Velvet Moth", "uses", "Wickfire"),
                ("Velvet Moth", "targets", "Norway"),
                ("Wickfire", "communicates_with", "lamp-relay.net"),
            ],
            attachments=[("Velvet Moth", "T1566.001"), ("Velvet Moth", "T1105")],
        ),
        "borealis": graph(
            "TG-7781, also known as Velvet Moth, installs Wickfire. It possibly uses Mimikatz.",
            title="TG-7781 returns",
            publisher="Borealis",
            published="2025-03-02",
            threat_actor=["TG-7781", "Velvet Moth"],
            malware="Wickfire",
            tool="Mimikatz",
            relations=[
                ("TG-7781", "uses", "Wickfire"),
                ("TG-7781", "uses", "Mimikatz", "possibly"),
            ],
        ),
        "secret": graph(
            "Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports.",
            title="A private notice",
            publisher="Cinquefoil",
            published="2025-04-20",
            tlp="amber",
            threat_actor=["Velvet Moth", "Ashen Stoat"],
            organization="Quillon Freight",
            malware="Wickfyre",
            relations=[
                ("Velvet Moth", "targets", "Quillon Freight"),
                ("Ashen Stoat", "uses", "Wickfyre"),
            ],
            attachments=[("Ashen Stoat", "T1105"), ("Ashen Stoat", "T1486")],
        ),
    }
    return SimpleNamespace(**{key: loom.add(each).report.id for key, each in graphs.items()})
