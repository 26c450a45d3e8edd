"""Everyday commands that need no more than a shape and their options. `options.py` explains the notation."""

from armillary.domain.shell.invocation import Verb
from armillary.domain.shell.verbs.shapes import plain

VERBS: dict[str, Verb] = {
    "head": plain("read", "read", "-n= -c= --lines= --bytes="),
    "nl": plain(
        "read",
        "read",
        "-b= -d= -f= -h= -i= -l= -n= -s= -v= -w= --body-numbering= --number-format= --number-width= "
        "--number-separator= --starting-line-number= --line-increment=",
    ),
    "tac": plain("read", "read", "-s= --separator="),
    "rev wc sum cksum md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum tsort zcat bzcat xzcat zstdcat "
    "gzcat zless zmore zipinfo ldd size colordiff zdiff zcmp diff3 pdfinfo rpm2cpio": plain(
        "read", "read", "--files0-from<"
    ),
    "shasum": plain("read", "read", "-a= --algorithm="),
    "md5": plain("read", "read", "-s="),
    "bat batcat": plain(
        "read", "read", "-l= -r= -H= --language= --line-range= --style= --theme= --color= --paging= --highlight-line="
    ),
    "cut": plain("read", "read", "-b= -c= -d= -f= --bytes= --characters= --delimiter= --fields= --output-delimiter="),
    "paste": plain("read", "read", "-d= --delimiters="),
    "join": plain("read", "read", "-a= -e= -j= -o= -t= -v= -1= -2="),
    "comm": plain("read", "read", "--output-delimiter="),
    "sort": plain(
        "read",
        "read",
        "-k= -t= -S= -T= -o> --key= --field-separator= --buffer-size= --temporary-directory= --output> --parallel= "
        "--sort= --files0-from< --random-source<",
    ),
    "uniq": plain("read", "in-out", "-f= -s= -w= --skip-fields= --skip-chars= --check-chars="),
    "fold fmt": plain("read", "read", "-w= -p= -g= --width="),
    "expand unexpand": plain("read", "read", "-t= --tabs="),
    "column": plain("read", "read", "-c= -s= -o= -N= -R= -H= -l= --separator= --output-separator="),
    "pr": plain("read", "read", "-h= -l= -o= -w= -W= -N= -D= -e? -i? -n? -s? -S?"),
    "od": plain("read", "read", "-A= -j= -N= -t= -S= -w? --address-radix= --format= --skip-bytes= --read-bytes="),
    "hexdump hd": plain("read", "read", "-e= -n= -s= -f<"),
    "xxd": plain("read", "in-out", "-c= -g= -l= -s= -o= -n= -cols= -len= -seek= -ps -plain -include -revert"),
    "base64 base32": plain("read", "read", "-w= -b= -o> --wrap="),
    "strings": plain("read", "read", "-n= -t= -e="),
    "file": plain("read", "read", "-e= -F= -P= -f< -m<"),
    "cmp": plain("read", "read", "-i= -n= --bytes= --ignore-initial="),
    "iconv": plain("read", "read", "-f= -t= -o> --from-code= --to-code= --output>"),
    "nm objdump readelf otool": plain("read", "named", "-j= -M= -m="),
    "pdftotext": plain("read", "in-out", "-f= -l= -r= -enc= -layout -raw -nopgbrk"),
    "xmllint": plain("read", "read", "-o> --output> --xpath= --schema< --relaxng< --dtdvalid< --encode="),
    "identify ffprobe exiftool mediainfo glow bc dc": plain("read", "named", "-format= -of= -v= -show_entries="),
    "pandoc": plain("build", "read", "-f= -t= -V= -M= -c= -o> --from= --to= --output> --template= --pdf-engine="),
    "tee sponge": plain("other", "write"),
    "rm unlink": plain("edit", "write"),
    "touch": plain("edit", "write", "-d= -t= -r= --date= --reference= --time="),
    "truncate": plain("edit", "write", "-s= -r= --size= --reference="),
    "fallocate": plain("edit", "write", "-l= -o= --length= --offset="),
    "shred": plain("edit", "write", "-n= -s= --iterations= --size="),
    "dos2unix unix2dos strip trash trash-put": plain("edit", "write"),
    "mkfifo": plain("edit", "none"),
    "rmdir": plain("edit"),
    "rename mmv csplit cpio": plain("edit", "unnamed"),
    "vi vim nvim nano emacs code": plain("read", "named", "-c= -u= -S= --cmd="),
    "ls dir vdir tree exa eza stat du readlink realpath locate which whereis lsattr getfacl namei": plain("search"),
    "ps pgrep pidof pstree top htop free uptime vmstat iostat lsof df dmesg journalctl uname hostname whoami id "
    "groups who w users last finger getent nproc lscpu lsblk lsusb lspci lsmod lsb_release sw_vers arch locale "
    "printenv ifconfig ip ss netstat route arp ipcs nvidia-smi sensors tty getconf man info apropos whatis tldr "
    "date cal blkid hostnamectl timedatectl sysctl mount umount": plain("observe"),
    "ping ping6 dig nslookup host whois traceroute mtr nc ncat telnet nmap http https ssh-keyscan": plain("web"),
    "sleep yes tr expr factor numfmt tput clear reset stty sync col colrm uuidgen envsubst logger kill pkill killall "
    "renice pbcopy pbpaste xclip xsel open xdg-open notify-send say ssh-add ssh-agent mktemp": plain("other"),
    "psql": plain("query", "none", "-c= -d= -h= -p= -U= -v= -F= -P= -f< -o> -L> --command= --file< --output>"),
    "pg_dump pg_dumpall": plain("query", "none", "-d= -h= -p= -U= -F= -t= -n= -f> --file>"),
    "pg_restore": plain("query", "read", "-d= -h= -p= -U= -F= -t= -n= -j= -f> --dbname= --jobs= --file>"),
    "mysqldump": plain("query", "none", "-u= -h= -P= -p? -r> --result-file>"),
    "mysql mariadb redis-cli mongosh mongo pg_isready createdb dropdb clickhouse-client": plain("query"),
    "claude codex gemini hermes aider": plain("delegate"),
}
