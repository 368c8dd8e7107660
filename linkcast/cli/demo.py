"""`linkcast demo`: the whole job on a made-up graph, in a Neo4j of its own."""

import signal
import sys
from contextlib import suppress

from linkcast.cli.console import print_table
from linkcast.cli.viewing import browser_link, print_suggestions


def demo() -> None:
    """Start a throw-away Neo4j, load a made-up social graph, and show its suggestions. Touches no other database."""
    from linkcast import Linkcast
    from linkcast.connector.database import Database
    from linkcast.connector.loading import name_nodes
    from linkcast.connector.server.local import LocalServer
    from linkcast.sample import social_graph

    for ending in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):  # The server must go with this process.
        signal.signal(ending, signal.default_int_handler)
    follows, names = social_graph()
    with LocalServer.temporary() as server, Database.connect(server.connection) as database:
        linkcast = Linkcast(database.driver, config=False, label="User", type="FOLLOWS", time="since")
        linkcast.load(follows)
        name_nodes(database, "User", names)
        print(linkcast.run().summary())
        quality = linkcast.evaluate().tables["quality"].loc[["ensemble", "adamic_adar"], ["ndcg", "hit_rate"]]

        person = int(follows["source"].tail(500).value_counts().sort_index().idxmax())
        print(f"\nPeople {names[person]} may know:")
        print_suggestions(linkcast, person)
        print_table(
            quality.round(3), "Tested on the newest tenth of the links, which training did not see:", index=True
        )
        queries = linkcast.queries(person)
        print(f"\nAn app reads them with:\n{queries['suggestions']}")

        if sys.stdin.isatty() and sys.stdout.isatty() and (password := server.connection.password):
            print(f"\nSee them in Neo4j Browser, with the password {password.get_secret_value()}:")
            print(browser_link(server.browser_url, server.connection, queries["person_graph"]))
            with suppress(EOFError, KeyboardInterrupt):
                input("\nPress Enter to stop the server and delete its data. ")
