"""Read the lab's IndexedDB database."""

import json

READ_ENTRIES = """async () => {
    const awaitRequest = (request) =>
        new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    if (!(await indexedDB.databases()).some(({ name }) => name === "xor-lab")) return [[], []];
    const store = (await awaitRequest(indexedDB.open("xor-lab"))).transaction("work").objectStore("work");
    return Promise.all([store.getAllKeys(), store.getAll()].map(awaitRequest));
}"""


def read_database(page):
    """Return the stored values by (owner, name). The anonymous user's id is the empty string."""
    keys, values = page.evaluate(READ_ENTRIES)
    return {tuple(json.loads(key)): value for key, value in zip(keys, values, strict=True)}
