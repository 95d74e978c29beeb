"""The zip archives that Word and Excel files are."""

from zipfile import BadZipFile, ZipFile

from core.formats.source import LARGEST_FILE, Source, check_unpacked


def members(source: Source, limit: int = LARGEST_FILE) -> list[str]:
    """Their names, once it is clear that they unpack to no more than `limit` bytes."""
    try:
        with ZipFile(source.rewound()) as archive:
            # zipfile stops at a member's stated size, so that cannot be a lie.
            check_unpacked(sum(each.file_size for each in archive.infolist()), source.name, limit)
            return archive.namelist()
    except (BadZipFile, NotImplementedError, ValueError) as error:
        raise source.damaged() from error
