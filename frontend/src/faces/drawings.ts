export interface Drawing {
  /** The colours of `#`, `+` and `*`. */
  colors: readonly [body: string, second: string, detail: string];
  /** Twelve rows of twelve. `o` is dark, `w` white, `p` a blush and `.` clear. */
  pixels: string;
}

/** The names are stored on the server, and their order decides the default faces: change neither. */
export const DRAWINGS = {
  scout: {
    colors: ["#f2c29b", "#7fae6a", "#e2604f"],
    pixels: `
      ....++++....
      ...++++++...
      ...******...
      ++++++++++++
      ..########..
      .###o##o###.
      .###o##o###.
      ..#p####p#..
      ..###oo###..
      ...######...
      ...**ww**...
      ....*..*....`,
  },
  smiley: {
    colors: ["#f7d154", "#dba233", "#e2604f"],
    pixels: `
      ...######...
      ..#ww#####..
      .#w########.
      ###o########
      ###o###ooo##
      ############
      #pp######pp#
      ###oooooo###
      +##oo**oo##+
      .+##o**o##+.
      ..+######+..
      ...++++++...`,
  },
  antenna: {
    colors: ["#b4c4e0", "#7787ab", "#a6f08f"],
    pixels: `
      ......pp....
      ......pp....
      .....+......
      ..########..
      .#oooooooo#.
      +#o*oooo*o#+
      +#o*oooo*o#+
      .#ooo**ooo#.
      .#oooooooo#.
      ..########..
      ....++++....
      ..###ww###..`,
  },
  cat: {
    colors: ["#f5a962", "#c9732f", "#c9732f"],
    pixels: `
      .#........#.
      .##......##.
      .#p#....#p#.
      .###+##+###.
      .###+##+###.
      ############
      ##wo####wo##
      ##oo####oo##
      ++###pp###++
      ###wwooww###
      .++wowwow++.
      ...wwwwww...`,
  },
  ghost: {
    colors: ["#e9e6fa", "#b0a9dd", "#e2604f"],
    pixels: `
      ....####....
      ...######...
      ..########..
      ..##o##o##..
      #.##o##o##.#
      ###p####p###
      .####oo####.
      ..###o*###..
      ..########..
      ..+#######.#
      ...+########
      .....+++++..`,
  },
  skull: {
    colors: ["#ece3cc", "#b8ab8c", "#f5795f"],
    pixels: `
      ..########..
      .#######+##.
      #######+####
      ############
      ##ooo##ooo##
      ##o*o##o*o##
      ##ooo##ooo##
      +####oo####+
      .++######++.
      ...######...
      ...#o##o#...
      ...+o++o+...`,
  },
  invader: {
    colors: ["#9be07f", "#a08be0", "#f7d154"],
    pixels: `
      ..#......#..
      ...#....#...
      ...######...
      ..#ww##ww#..
      ..#wo##wo#..
      ..########..
      ..###oo###..
      .++++++++++.
      ++*++**++*++
      .++++++++++.
      ....*..*....
      ...*....*...`,
  },
  owl: {
    colors: ["#c0946a", "#8c6444", "#f7c04a"],
    pixels: `
      ++........++
      .++######++.
      .#ww####ww#.
      #wwww##wwww#
      #woow##woow#
      #woow**woow#
      ##ww#**#ww##
      +##########+
      ++#w#ww#w#++
      ++##w##w##++
      .+########+.
      ...**..**...`,
  },
  crab: {
    colors: ["#f2705f", "#c04a45", "#ffc9a8"],
    pixels: `
      #.#......#.#
      #.#......#.#
      ###......###
      .#.ww..ww.#.
      .#.wo..ow.#.
      .+..#..#..+.
      .+########+.
      .#*#o##o#*#.
      .####oo####.
      ++########++
      ..+.++++.+..
      .+.+....+.+.`,
  },
  diamond: {
    colors: ["#93b6fb", "#6485dd", "#fbe38e"],
    pixels: `
      ..........*.
      ..######.***
      .#ww###++.*.
      #ww#####++..
      ww#######++.
      ###o###o###.
      ###o###o##+.
      .#p#####p+..
      ..##ooo#+...
      ...####+....
      *...##+.....
      .....+......`,
  },
  cyclops: {
    colors: ["#c6a3f7", "#9571d1", "#fbe38e"],
    pixels: `
      .*........*.
      .**.####.**.
      ..########..
      .###wwww###.
      .##wwooww##.
      ###wwooww###
      ####wwww####
      #pp######pp#
      ###oooooo###
      +###woow###+
      .+########+.
      ..++....++..`,
  },
  glitch: {
    colors: ["#f28fc7", "#7f8cf5", "#c8f27a"],
    pixels: `
      .#########.*
      .#########..
      ..+#########
      .#www#ooo#..
      .#wow#o*o#..
      *#www#ooo#.*
      .#########..
      +++########*
      .#o#####o#..
      .##ooooo##.+
      ...#########
      *.#####.##..`,
  },
} as const satisfies Record<string, Drawing>;
