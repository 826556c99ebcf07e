; Installs for the current user alone, and so needs no administrator.
; Define PROJECT (the checkout), OUTPUT and VERSION; and QUICK to compress lightly.

!ifdef NSIS_WIN32_MAKENSIS
  Unicode true ; the Windows release of NSIS makes only 32-bit installers
!else
  Target amd64-unicode
!endif
!ifdef QUICK
  SetCompressor zlib
!else
  SetCompressor /SOLID lzma
!endif

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define WORK "${PROJECT}\build\win32"
!define WINDOW "$INSTDIR\covey-window.exe"
!define CLASSES "Software\Classes"
!define APPLICATION "${CLASSES}\Applications\covey-window.exe"
!define APP_PATH "Software\Microsoft\Windows\CurrentVersion\App Paths\covey.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Covey"

Name "Covey"
OutFile "${OUTPUT}"
BrandingText "Covey ${VERSION}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Covey"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation

!define MUI_ICON "${WORK}\icons\covey.ico"
!define MUI_UNICON "${WORK}\icons\covey.ico"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
; The installer speaks the system's language if it is one of these, and otherwise the first.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
LangString CloseFirst ${LANG_ENGLISH} "Close Covey first."
LangString CloseFirst ${LANG_SIMPCHINESE} "请先关闭 Covey。"
LangString Project ${LANG_ENGLISH} "Covey project"
LangString Project ${LANG_SIMPCHINESE} "Covey 项目"

; A program that is running cannot be opened for writing.
!macro AwaitClosing program
  ${Do}
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(CloseFirst)" /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

; Only Covey's own files: the user may have chosen a folder that holds others.
!macro RemoveProgram
  ${If} ${FileExists} "${WINDOW}"
    !insertmacro AwaitClosing "${WINDOW}"
    !insertmacro AwaitClosing "$INSTDIR\covey.exe"
    Delete "${WINDOW}"
    Delete "$INSTDIR\covey.exe"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  RMDir /r "$LOCALAPPDATA\Covey\Cache"
!macroend

; Covey appears under "Open with" for these, and takes none of them over.
!macro EachDataType action
  !insertmacro ${action} .csv
  !insertmacro ${action} .tsv
  !insertmacro ${action} .xlsx
  !insertmacro ${action} .xls
  !insertmacro ${action} .sav
!macroend

!macro Offer suffix
  WriteRegStr HKCU "${APPLICATION}\SupportedTypes" "${suffix}" ""
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithList\covey-window.exe" "" ""
!macroend

!macro Withdraw suffix
  DeleteRegKey HKCU "${CLASSES}\${suffix}\OpenWithList\covey-window.exe"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}\OpenWithList"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${WORK}\frozen\covey\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\Covey.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.covey" "" Covey.Project
  WriteRegStr HKCU "${CLASSES}\Covey.Project" "" "$(Project)"
  WriteRegStr HKCU "${CLASSES}\Covey.Project\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\Covey.Project\shell\open\command" "" '"${WINDOW}" "%1"'
  WriteRegStr HKCU "${APPLICATION}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro EachDataType Offer
  WriteRegStr HKCU "${APP_PATH}" "" "${WINDOW}"
  ${RefreshShellIcons}

  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${UNINSTALL}" EstimatedSize $0
  WriteRegStr HKCU "${UNINSTALL}" DisplayName Covey
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL}" NoRepair 1
SectionEnd

; Settings and recovery copies stay, since those may hold the user's work.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  RMDir "$LOCALAPPDATA\Covey"
  Delete "$SMPROGRAMS\Covey.lnk"

  DeleteRegKey HKCU "${CLASSES}\.covey"
  DeleteRegKey HKCU "${CLASSES}\Covey.Project"
  DeleteRegKey HKCU "${APPLICATION}"
  !insertmacro EachDataType Withdraw
  DeleteRegKey HKCU "${APP_PATH}"
  DeleteRegKey HKCU "${UNINSTALL}"
  ${RefreshShellIcons}
SectionEnd
