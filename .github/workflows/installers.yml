# Builds each system's installer, installs it, and runs the installed app's self-test. It signs if the secrets are set.
name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  UV_PYTHON: "3.11"
  VULKAN_VERSION: 1.4.357.0 # with it, change the two checksums below

jobs:
  # Ollama's importer makes the small GGUF that each installed app answers with.
  model:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: ollama
          create-args: ollama=0.24.0=cpu*
      - shell: bash -el {0}
        run: |
          uv run --no-project --with pytest --with huggingface-hub python -c \
            "import shutil; from tests.support import real; shutil.copyfile(real.gguf(), 'model.gguf')"
      - uses: actions/upload-artifact@v4
        with:
          name: model
          path: model.gguf
          retention-days: 1

  linux:
    needs: model
    runs-on: ubuntu-22.04 # the oldest glibc that Qt's wheels run on
    env:
      GPG_KEY_ID: ${{ secrets.GPG_KEY_ID }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          enable-cache: true
          prune-cache: false
      - uses: actions/download-artifact@v4
        with:
          name: model
      - run: |
          sudo apt-get update
          sudo apt-get install -y xvfb libegl1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 \
            libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xkb1 libvulkan1 mesa-vulkan-drivers
      - name: Get the Vulkan SDK
        working-directory: ${{ runner.temp }}
        run: |
          curl -fsSL -o sdk.tar.xz \
            "https://sdk.lunarg.com/sdk/download/$VULKAN_VERSION/linux/vulkansdk-linux-x86_64-$VULKAN_VERSION.tar.xz"
          sha256sum --check <<<"0f09bf6a0625e346bf004be70b92907e934a4c76606b323441b2baf3a5a0e66d  sdk.tar.xz"
          tar -xf sdk.tar.xz
          echo "VULKAN_SDK=$PWD/$VULKAN_VERSION/x86_64" >>"$GITHUB_ENV"
      - if: env.GPG_KEY_ID
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
        run: gpg --batch --import <<<"$GPG_PRIVATE_KEY"
      - run: uv run --no-project packaging/build.py
      - name: Install, test and uninstall
        run: |
          sudo apt-get install -y ./dist/*.deb
          xvfb-run -a deskhand self-test --model model.gguf
          # llama.cpp takes Mesa's software driver only when it is named.
          GGML_VK_VISIBLE_DEVICES=0 deskhand models | grep llvmpipe
          deskhand collections
          sudo apt-get purge -y deskhand
          test -f ~/.local/share/Deskhand/deskhand.db
          tar -xzf dist/*.tar.gz -C "$RUNNER_TEMP"
          xvfb-run -a "$RUNNER_TEMP/deskhand/deskhand" self-test
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/

  windows:
    needs: model
    runs-on: windows-2022
    env:
      SIGNS: ${{ secrets.WINDOWS_CERTIFICATE != '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          enable-cache: true
          prune-cache: false
      - uses: actions/download-artifact@v4
        with:
          name: model
      - run: choco install nsis --yes --no-progress
      - name: Get the Vulkan SDK
        run: |
          $version = $env:VULKAN_VERSION
          $setup = "$env:RUNNER_TEMP\sdk.exe"
          Invoke-WebRequest -OutFile $setup `
            "https://sdk.lunarg.com/sdk/download/$version/windows/vulkansdk-windows-X64-$version.exe"
          $checksum = "81f474711e9042f4cd22b31b2f7a8870db2e428b21586fb43dd80150be97310d"
          if ((Get-FileHash $setup).Hash -ne $checksum) { throw "The SDK's checksum is wrong." }
          Start-Process $setup "--accept-licenses --default-answer --confirm-command install" -Wait
          "VULKAN_SDK=C:\VulkanSDK\$version" >> $env:GITHUB_ENV
      - if: env.SIGNS == 'true'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
        run: |
          [IO.File]::WriteAllBytes("$env:RUNNER_TEMP\key.pfx", [Convert]::FromBase64String($env:CERTIFICATE))
          "WINDOWS_CERTIFICATE_FILE=$env:RUNNER_TEMP\key.pfx" >> $env:GITHUB_ENV
      - run: uv run --no-project packaging/build.py
        env:
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
      - name: Install, test and uninstall
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $app = "$env:LOCALAPPDATA\Programs\Deskhand"
          Start-Process (Get-Item dist\*-setup.exe) /S -Wait
          & "$app\deskhand.exe" self-test --model model.gguf
          if ((Start-Process "$app\deskhandw.exe" --tour -Wait -PassThru).ExitCode) { throw "The window failed." }
          Start-Process "$app\uninstall.exe" /S -Wait
          if (Test-Path "$app\_internal") { throw "The program is still there." }
          if (-not (Test-Path "$env:LOCALAPPDATA\Deskhand\deskhand.db")) { throw "The data is gone." }
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/

  macos:
    needs: model
    runs-on: macos-15
    env:
      MACOS_IDENTITY: ${{ secrets.MACOS_IDENTITY }}
      MACOSX_DEPLOYMENT_TARGET: "15.0"
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          enable-cache: true
          prune-cache: false
      - uses: actions/download-artifact@v4
        with:
          name: model
      - if: env.MACOS_IDENTITY
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/key.p12"
          security create-keychain -p "$PASSWORD" "$keychain"
          security set-keychain-settings "$keychain"
          security unlock-keychain -p "$PASSWORD" "$keychain"
          security import "$RUNNER_TEMP/key.p12" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain"
          security list-keychains -d user -s "$keychain" login.keychain
      - run: uv run --no-project packaging/build.py
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
      - name: Install and test
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/volume" -nobrowse
          ditto "$RUNNER_TEMP/volume/Deskhand.app" /Applications/Deskhand.app
          codesign --verify --deep --strict /Applications/Deskhand.app
          /Applications/Deskhand.app/Contents/MacOS/deskhand self-test --model model.gguf
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist/
