#!/usr/bin/env bash
# Installs whichever of the named needs this machine lacks, with its own package
# manager, and prints each command before running it. It fails, saying why, if one
# is still missing; the caller decides whether to go on without. With NO_INSTALL
# set, it only says what is missing.
#
# Usage: tools/make/need.sh [NEED]...
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

# describe NEED sets the commands, pkg-config modules and Python imports that show it to be there,
# and its packages under each manager that has them.
describe() {
	commands='' modules='' imports='' apt='' dnf='' pacman='' brew=''
	case $1 in
	cc) commands=cc apt='gcc libc6-dev' dnf=gcc pacman=gcc ;;
	sdl)
		commands=cc modules=sdl2
		apt='gcc libc6-dev pkg-config libsdl2-dev' dnf='gcc pkgconf-pkg-config SDL2-devel' pacman='gcc pkgconf sdl2' brew='pkgconf sdl2'
		;;
	sdl-static) # the headers that SDL itself is built against
		commands=cc modules='alsa libpulse x11 xext xcursor xi xfixes xrandr xscrnsaver wayland-client xkbcommon egl libdecor-0 dbus-1 ibus-1.0 libudev'
		apt='gcc libc6-dev pkg-config libsdl2-dev'
		;;
	xvfb) commands='Xvfb xdotool' apt='xvfb xdotool' dnf='xorg-x11-server-Xvfb xdotool' pacman='xorg-server-xvfb xdotool' ;;
	imagemagick) commands=import apt=imagemagick dnf=ImageMagick pacman=imagemagick brew=imagemagick ;;
	qemu) commands='qemu-aarch64-static qemu-s390x-static' apt=qemu-user-static dnf=qemu-user-static pacman=qemu-user-static ;;
	node) commands=node apt=nodejs dnf=nodejs pacman=nodejs brew=node ;;
	npm) commands='node npm' apt='nodejs npm' dnf='nodejs npm' pacman='nodejs npm' brew=node ;;
	chromium) commands=chromium apt='chromium fonts-dejavu-core' pacman=chromium ;;
	firefox) commands=firefox-esr apt=firefox-esr ;;
	wine) commands=wine apt='wine wine64' dnf=wine pacman=wine ;;
	mingw) commands=x86_64-w64-mingw32-gcc apt=gcc-mingw-w64-x86-64 dnf=mingw64-gcc pacman=mingw-w64-gcc brew=mingw-w64 ;;
	zip) commands='zip unzip' apt='zip unzip' dnf='zip unzip' pacman='zip unzip' brew='zip unzip' ;;
	miniupnpd) commands=miniupnpd apt=miniupnpd-nftables dnf=miniupnpd pacman=miniupnpd-nft ;; # Debian's service is in another package
	dnsmasq) commands=dnsmasq apt=dnsmasq-base dnf=dnsmasq pacman=dnsmasq ;; # likewise
	tinyproxy) commands=tinyproxy apt=tinyproxy-bin dnf=tinyproxy pacman=tinyproxy ;; # likewise
	pebble) commands=pebble imports=ssl apt='pebble python3' ;;
	netns) commands='ip nft' apt='iproute2 nftables' dnf='iproute nftables' pacman='iproute2 nftables' ;;
	libtorrent) imports=libtorrent apt=python3-libtorrent dnf=rb_libtorrent-python3 pacman=libtorrent-rasterbar ;;
	wormhole-mailbox) imports=wormhole_mailbox_server apt=python3-magic-wormhole-mailbox-server ;; # it starts no service
	*) fail "nothing is called '$1'" ;;
	esac
}

fail() {
	echo "$1" >&2
	exit 1
}

present() {
	describe "$1"
	for command in $commands; do command -v "$command" >/dev/null || return 1; done
	for module in $modules; do pkg-config --exists "$module" 2>/dev/null || return 1; done
	for import in $imports; do /usr/bin/python3 -c "import $import" 2>/dev/null || return 1; done
}

manager=''
for candidate in apt-get dnf pacman brew; do
	if command -v $candidate >/dev/null; then
		manager=$candidate
		break
	fi
done

# listed prints the packages of the need last described.
listed() {
	case $manager in
	apt-get) echo "$apt" ;;
	dnf) echo "$dnf" ;;
	pacman) echo "$pacman" ;;
	brew) echo "$brew" ;;
	esac
}

missing=() packages=()
for need in "$@"; do
	present "$need" && continue
	[ -n "$(listed)" ] || fail "$need is missing, and no known package manager here has it. On Debian it is: $apt"
	read -ra more <<<"$(listed)"
	missing+=("$need") packages+=("${more[@]}")
done
[ ${#missing[@]} -gt 0 ] || exit 0

as_root=$(dirname "$0")/as-root.sh
install_packages() {
	case $manager in
	apt-get)
		# An update fails if any one source is broken, and the others may still do.
		"$as_root" apt-get update -qq || true
		"$as_root" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y -o Dpkg::Use-Pty=0 --no-install-recommends "$@"
		;;
	dnf) "$as_root" dnf install -y "$@" ;;
	pacman) "$as_root" pacman -S --needed --noconfirm "$@" ;;
	brew) echo "+ brew install $*" && brew install "$@" ;;
	esac
}

[ -z "${NO_INSTALL:-}" ] || fail "NO_INSTALL is set, so these are not installed with $manager: ${packages[*]}."
echo "This machine lacks ${missing[*]}. Installing with $manager: ${packages[*]}. NO_INSTALL=1 forbids this." >&2
install_packages "${packages[@]}" >&2 || fail "Could not install ${packages[*]}."
for need in "${missing[@]}"; do
	present "$need" || fail "$need is still missing after its packages were installed."
done
