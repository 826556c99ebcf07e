# On each system: runs the tests, builds the installer, installs it and runs the self-test.
# It signs when the secrets are given.
name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: ./run-covey --tests

  linux:
    runs-on: ubuntu-latest
    # The packages need a C library as new as the one that they are built with.
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates python3
      - run: packaging/build
      - uses: actions/upload-artifact@v5
        with:
          name: linux
          path: dist/*
          if-no-files-found: error

  linux-self-test:
    needs: linux
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: linux
      - run: dpkg --install covey_*.deb
      - run: QT_QPA_PLATFORM=offscreen covey self-test --screenshot linux.png
      - uses: actions/upload-artifact@v5
        with:
          name: linux-screenshot
          path: linux.png

  windows:
    runs-on: windows-latest
    timeout-minutes: 90
    env:
      HAS_SIGNER: ${{ secrets.WINDOWS_SIGNING_METADATA != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install uv && choco install nsis --yes --no-progress
      - name: Set up Azure's signing service
        if: env.HAS_SIGNER == 'true'
        env:
          METADATA: ${{ secrets.WINDOWS_SIGNING_METADATA }}
        run: |
          nuget install Microsoft.Trusted.Signing.Client -ExcludeVersion -OutputDirectory "$RUNNER_TEMP"
          printf %s "$METADATA" >"$RUNNER_TEMP/signing.json"
          {
            echo "COVEY_SIGN_LIBRARY=$RUNNER_TEMP/Microsoft.Trusted.Signing.Client/bin/x64/Azure.CodeSigning.Dlib.dll"
            echo "COVEY_SIGN_METADATA=$RUNNER_TEMP/signing.json"
            echo "COVEY_SIGN_TIMESTAMPS=http://timestamp.acs.microsoft.com"
          } >>"$GITHUB_ENV"
      - run: packaging/build
        env:
          AZURE_TENANT_ID: ${{ secrets.AZURE_TENANT_ID }}
          AZURE_CLIENT_ID: ${{ secrets.AZURE_CLIENT_ID }}
          AZURE_CLIENT_SECRET: ${{ secrets.AZURE_CLIENT_SECRET }}
      - name: Install, self-test and uninstall
        shell: pwsh
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\Covey"
          Start-Process (Get-Item dist\covey-*-setup.exe) /S -Wait
          & "$folder\covey.exe" self-test --screenshot windows.png
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path $folder) { throw "The uninstaller left $folder behind." }
      - uses: actions/upload-artifact@v5
        with:
          name: windows
          path: |
            dist/*
            windows.png

  macos:
    runs-on: macos-latest
    timeout-minutes: 120
    env:
      COVEY_SIGN_IDENTITY: ${{ secrets.MACOS_SIGN_IDENTITY }}
      HAS_NOTARY: ${{ secrets.APPLE_ID != '' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Put the certificate in a keychain
        if: env.COVEY_SIGN_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          key=$(uuidgen)
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings -lut 21600 "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
          security import "$RUNNER_TEMP/certificate.p12" -P "$PASSWORD" -k "$keychain" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$key" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain"
      - name: Keep the notary's credentials
        if: env.COVEY_SIGN_IDENTITY != '' && env.HAS_NOTARY == 'true'
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
          TEAM: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          xcrun notarytool store-credentials covey --apple-id "$APPLE_ID" --password "$PASSWORD" --team-id "$TEAM"
          echo COVEY_NOTARY_PROFILE=covey >>"$GITHUB_ENV"
      - run: packaging/build
      - name: Install and self-test
        run: |
          hdiutil attach dist/covey-*.dmg -readonly -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Covey.app" /Applications/Covey.app
          hdiutil detach "$RUNNER_TEMP/image"
          /Applications/Covey.app/Contents/MacOS/covey self-test --screenshot macos.png
      - uses: actions/upload-artifact@v5
        with:
          name: macos
          path: |
            dist/*
            macos.png
