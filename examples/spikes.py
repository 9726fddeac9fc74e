"""Filters a recording of a cell's membrane potential, finds its spikes, and draws a spectrogram.

Matplotlib ships the recording, without its sampling rate. So time is counted in samples.
"""

import argparse

import numpy as np
from matplotlib import cbook
from matplotlib.figure import Figure

import jitarray as xp
from jitarray.scipy import signal


def analyse(recording):
    """The recording without its drift and hiss, the places of its spikes, and its spectrogram."""
    sections = signal.butter(4, (0.004, 0.3), "bandpass", fs=1, output="sos")
    clean = signal.sosfiltfilt(sections, recording)
    spikes, _ = signal.find_peaks(clean, prominence=0.25, distance=20)
    frequencies, times, power = signal.spectrogram(clean, nperseg=256, noverlap=224)
    return clean, spikes, frequencies, times, 10 * xp.log10(power + 1e-9)


def draw(path, recording, clean, spikes, frequencies, times, decibels):
    figure = Figure((9, 5), layout="constrained")
    top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=(1, 1, 2))
    top.plot(recording, linewidth=0.5)
    middle.plot(clean, linewidth=0.5)
    middle.plot(spikes, clean[spikes], ".", markersize=3)
    figure.colorbar(bottom.pcolormesh(times, frequencies, decibels, vmin=-70), label="dB")
    top.set(ylabel="recorded")
    middle.set(ylabel="filtered")
    bottom.set(xlabel="sample", ylabel="cycles per sample")
    figure.savefig(path, dpi=80)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default="spikes.png")
    picture = parser.parse_args().picture
    recording = xp.fromfile(cbook.get_sample_data("membrane.dat", asfileobj=False), "<f4")
    with xp.profile() as counts:
        results = analyse(recording)
    print(f"{len(results[1])} spikes in {len(recording):,} samples")
    print(f"{counts.fallbacks} calls ran on the host")
    draw(picture, *map(np.asarray, (recording, *results)))
    print(f"Saved {picture}")
