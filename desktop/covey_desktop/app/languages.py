"""The Language menu, and Qt's own words and formats."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from covey.core.errors import CoveyError
from covey.core.files import atomic_write, explained
from covey.core.language import ENGLISH, PSEUDO, choice_file, chosen_language, language, languages
from covey.core.messages import tr
from covey_desktop.widgets.banner import Banner


def translate_qt(application: QCoreApplication) -> None:
    """Its buttons, file dialogs and editing menus. In English, numbers follow the system."""
    if language() in (ENGLISH, PSEUDO):
        return
    QLocale.setDefault(QLocale(language()))
    translator = QTranslator(application)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if translator.load(QLocale(), "qtbase", "_", folder):
        application.installTranslator(translator)


def offer_languages(menu: QMenu, banner: Banner) -> None:
    group = QActionGroup(menu)
    for tag in ("", *languages()):
        action = group.addAction(_own_name(tag) if tag else tr("As the &system"))
        action.setObjectName(f"action-language-{tag or 'system'}")
        action.setCheckable(True)
        action.setChecked(tag in ("", chosen_language()))
        action.triggered.connect(partial(_choose, tag, banner))
    menu.addActions(group.actions())


def _own_name(tag: str) -> str:
    """In the language itself, so that it can be found from any other."""
    return "English" if tag == ENGLISH else QLocale(tag).nativeLanguageName().capitalize()


def _choose(tag: str, banner: Banner) -> None:
    file = choice_file()
    try:
        with explained(file.name):
            file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with atomic_write(file) as scratch:
            scratch.write_text(tag, encoding="utf-8")
    except CoveyError as refusal:
        banner.tell(str(refusal))
    else:
        banner.tell(tr("The language you chose applies the next time Covey starts."))
