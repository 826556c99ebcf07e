# shellcheck shell=bash
# Sourced by build-under-wine and check-under-wine, in the root of the checkout.

kept="${COVEY_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/covey-build}/wine"
python_folder="$kept/python"
stand_ins=(icuuc mscms bcryptprimitives)
export WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES="ucrtbase,icuuc,mscms,bcryptprimitives=n,b;mscoree,mshtml,winemenubuilder.exe="

# Windows' Python fails under Wine unless its standard streams are pipes.
piped_wine() {
    true | wine "$@" 2>&1 | cat
}

make_prefix() {
    [ ! -d "$WINEPREFIX" ] || return 0
    piped_wine wineboot --init
    piped_wine winecfg -v win10
    wineserver --wait
    local system="$WINEPREFIX/drive_c/windows/system32" name
    cp --remove-destination "$python_folder/ucrtbase.dll" "$system"
    for name in "${stand_ins[@]}"; do
        rm -f "$system/$name.dll"
        x86_64-w64-mingw32-gcc -shared "-D$name" -o "$system/$name.dll" \
            packaging/windows/wine/stand_ins.c
    done
}
