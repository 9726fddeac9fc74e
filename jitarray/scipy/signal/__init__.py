"""Convolution, filters, resampling and spectra."""

from ..._api.scipy.host import missing_names as _missing_names
from ..._api.scipy.signal.convolution import (
    choose_conv_method,
    convolve,
    convolve2d,
    correlate,
    correlate2d,
    fftconvolve,
    oaconvolve,
)
from ..._api.scipy.signal.fir import resample_poly, upfirdn
from ..._api.scipy.signal.fourier import hilbert, resample
from ..._api.scipy.signal.iir import decimate, filtfilt, lfilter, sosfilt, sosfiltfilt
from ..._api.scipy.signal.peaks import find_peaks, peak_prominences, peak_widths
from ..._api.scipy.signal.short_time import istft, spectrogram, stft
from ..._api.scipy.signal.smoothing import medfilt, medfilt2d, savgol_filter
from ..._api.scipy.signal.spectral import coherence, csd, periodogram, welch
from ..._api.scipy.signal.trends import detrend

__all__ = [
    "choose_conv_method", "coherence", "convolve", "convolve2d", "correlate", "correlate2d", "csd",
    "decimate", "detrend", "fftconvolve", "filtfilt", "find_peaks", "hilbert", "istft", "lfilter",
    "medfilt", "medfilt2d", "oaconvolve", "peak_prominences", "peak_widths", "periodogram",
    "resample", "resample_poly", "savgol_filter", "sosfilt", "sosfiltfilt", "spectrogram", "stft",
    "upfirdn", "welch",
]  # fmt: skip

# These design, convert and describe filters and systems. They take no signal.
_DESIGNS = """
    abcd_normalize band_stop_obj bessel besselap bilinear bilinear_zpk bode buttap butter buttord
    cheb1ap cheb1ord cheb2ap cheb2ord cheby1 cheby2 check_COLA check_NOLA closest_STFT_dual_window
    cont2discrete correlation_lags czt_points dbode dfreqresp dimpulse dstep ellip ellipap ellipord
    findfreqs firls firwin firwin2 firwin_2d freqresp freqs freqs_zpk freqz freqz_sos freqz_zpk
    gammatone get_window group_delay iircomb iirdesign iirfilter iirnotch iirpeak impulse invres
    invresz kaiser_atten kaiser_beta kaiserord lfilter_zi lfiltic lp2bp lp2bp_zpk lp2bs lp2bs_zpk
    lp2hp lp2hp_zpk lp2lp lp2lp_zpk max_len_seq minimum_phase normalize place_poles remez residue
    residuez savgol_coeffs sos2tf sos2zpk sosfilt_zi sosfreqz ss2tf ss2zpk step tf2sos tf2ss tf2zpk
    unique_roots unit_impulse zpk2sos zpk2ss zpk2tf
"""
__getattr__ = _missing_names("scipy.signal", designs=_DESIGNS)
