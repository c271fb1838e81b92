#!/bin/sh
# Makes this example's sounds. The tune has 120 beats a minute: a drum, a hiss between beats, and a broken chord.
set -e
drum='0.55 * sin(2 * PI * (55 * mod(t, 0.5) + 2.5 * (1 - exp(-35 * mod(t, 0.5))))) * exp(-11 * mod(t, 0.5))'
hiss='0.07 * (random(0) - 0.5) * exp(-45 * mod(t + 0.25, 0.5))'
root='(-4 * eq(floor(t / 2), 1) + 3 * eq(floor(t / 2), 2) - 2 * eq(floor(t / 2), 3))'
step='mod(floor(t * 4), 8)'
note="(12 * floor($step / 3) + 7 * eq(mod($step, 3), 2) + (4 - lt(t, 2)) * eq(mod($step, 3), 1))"
phase="2 * PI * 220 * pow(2, ($root + $note) / 12) * mod(t, 0.25)"
chord="0.14 * (sin($phase) + 0.3 * sin(2 * $phase)) * exp(-14 * mod(t, 0.25))"
ffmpeg -y -f lavfi -i "aevalsrc='$drum + $hiss + $chord':duration=8:sample_rate=22050" -q:a 1 -bitexact tune.ogg
ffmpeg -y -f lavfi -i "aevalsrc='0.5 * (sin(2 * PI * 900 * t) + sin(2 * PI * 1430 * t)) * exp(-70 * t)':duration=0.08:sample_rate=22050" -bitexact knock.wav
