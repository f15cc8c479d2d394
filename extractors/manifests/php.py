"""composer.json."""

from extractors.facts import Manifest
from extractors.manifests.documents import json_object, present, string_at, strings_at, table_at


def composer_json(text: str) -> Manifest:
    package = json_object(text)
    # A name without a vendor is PHP itself or one of its extensions.
    dependencies = {
        name for key in ("require", "require-dev") for name in table_at(package, key) if "/" in name
    }
    roots = [
        [prefix.replace("\\", ".").strip("."), folder]
        for key in ("autoload", "autoload-dev")
        for prefix, folders in table_at(package, key, "psr-4").items()
        for folder in strings_at(folders)
    ]
    scripts = sorted(table_at(package, "scripts"))
    return Manifest(string_at(package, "name"), sorted(dependencies), scripts, present(psr4=roots))
