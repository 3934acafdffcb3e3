; A per-user installer. build.py defines VERSION, APP, ICON and OUTPUT.
; The user's data is in $LOCALAPPDATA\Deskhand, which nothing here touches.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma
!include MUI2.nsh
!include LogicLib.nsh
!include FileFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Deskhand"
!define PATH_KEY "Software\Microsoft\Windows\CurrentVersion\App Paths\deskhand.exe"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\deskhandw.exe"

Name Deskhand
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Deskhand"
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName Deskhand
VIAddVersionKey /LANG=0 FileDescription "Deskhand's installer"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "AGPL-3.0"

!insertmacro MUI_PAGE_LICENSE "../../LICENSE"
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
LangString Running ${LANG_ENGLISH} "Quit Deskhand, then press Retry."
LangString Running ${LANG_SIMPCHINESE} "请先退出 Deskhand，然后点击“重试”。"

; A program that is running cannot be opened for writing.
!macro WaitFor program
    ${DoWhile} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${ExitDo}
        ${EndIf}
        MessageBox MB_RETRYCANCEL "$(Running)" /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

!macro RemoveProgram
    !insertmacro WaitFor deskhandw.exe
    !insertmacro WaitFor deskhand.exe
    ${If} ${FileExists} "$INSTDIR\deskhandw.exe"
        RMDir /r "$INSTDIR\_internal"
    ${EndIf}
    Delete "$INSTDIR\deskhand.exe"
    Delete "$INSTDIR\deskhandw.exe"
!macroend

Section
    !insertmacro RemoveProgram
    SetOutPath "$INSTDIR"
    File /r "${APP}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Deskhand.lnk" "$INSTDIR\deskhandw.exe"
    WriteRegStr HKCU "${PATH_KEY}" "" "$INSTDIR\deskhand.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Deskhand
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\deskhandw.exe"
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
    ${GetSize} "$INSTDIR" /S=0K $0 $1 $2
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\Deskhand.lnk"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${PATH_KEY}"
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
