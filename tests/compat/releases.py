"""The cases of each release, oldest first. Each has what its release added."""

import cases_0a4b776
import cases_8386689

RELEASES = {"0a4b776": cases_0a4b776.GROUPS, "8386689": cases_8386689.GROUPS}
