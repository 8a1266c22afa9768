#!/usr/bin/env python3
"""Holds scenes to `rigreel schema` with an independent validator: schema.py BINARY SCENE..."""
import json
import re
import subprocess
import sys
from pathlib import Path

from jsonschema import Draft7Validator

binary, *scenes = sys.argv[1:]
schema = json.loads(subprocess.check_output([binary, "schema"]))
Draft7Validator.check_schema(schema)
for scene in scenes:
    Draft7Validator(schema).validate(json.loads(re.sub(r"// .*", "", Path(scene).read_text())))
print(f"{len(scenes)} scenes fit the schema")
