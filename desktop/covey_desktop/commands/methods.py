"""Seeing methods work: all of them side by side, or one from centres placed by hand."""

from dataclasses import replace
from typing import Any

from covey.algorithms.catalog import CATALOG
from covey.core.arrays import Floats
from covey.core.params import settings_of
from covey_desktop.commands.host import Host
from covey_desktop.dialogs.centers import CentersDialog
from covey_desktop.dialogs.gallery import GalleryDialog
from covey_desktop.panels.method import MethodPanel
from covey_desktop.state.session import Session

_USUAL_CLUSTERS = 3


class MethodCommands:
    def __init__(self, host: Host, session: Session, panel: MethodPanel) -> None:
        self._host, self._session, self._panel = host, session, panel
        host.commands.bind("gallery", self._show_gallery, lambda: session.preview.prepared)
        host.commands.bind("place-centers", self._ask_for_centers, self._has_coordinates)

    def _has_coordinates(self) -> bool:
        prepared = self._session.preview.prepared
        return bool(prepared and prepared.space.traits.straight and prepared.space.sparse is None)

    def _show_gallery(self) -> None:
        session = self._session
        found = session.run.clustering.clusters if session.run else _USUAL_CLUSTERS
        if preparer := session.preview.preparer:
            GalleryDialog(
                self._host.window(), preparer, self._panel.k or found, session.start
            ).open()

    def _ask_for_centers(self) -> None:
        """For the chosen method if it can start from given centres, and otherwise for k-means."""
        session, chosen = self._session, self._panel.form.algorithm(None)
        start = settings_of(type(chosen)).get("init") if chosen else None
        algorithm = (
            chosen if chosen and start and start.takes_array else CATALOG["kmeans"].build({})
        )

        def run(centers: Floats) -> None:
            given: dict[str, Any] = {"init": centers}
            session.start(replace(algorithm.with_k(len(centers)), **given))

        if session.dataset is not None and (prepared := session.preview.prepared):
            CentersDialog(self._host.window(), session.dataset, prepared, run).open()
