"""A STIX 2.1 bundle, shaped so that OpenCTI and its like merge nothing that we keep apart."""

from contextlib import closing
from hashlib import sha256
from typing import IO

from threatloom.export.job import Job
from threatloom.export.stix.bundle import Bundle
from threatloom.export.streaming import Json, Spool, stable_uuid, write_array


def write(job: Job, out: IO[bytes]) -> None:
    contents = sha256()

    def noted(item: Json) -> Json:
        contents.update(item["id"].encode())
        return item

    with closing(Spool()) as references:
        out.write(b'{"type":"bundle","objects":')
        write_array(map(noted, Bundle(job, references).objects()), out)
        out.write(f',"id":"bundle--{stable_uuid("bundle", contents.hexdigest())}"}}\n'.encode())
