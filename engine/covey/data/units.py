"""Units and currencies that a number may carry, and how units convert."""

import re

CURRENCIES = (
    r"[A-Z]{0,2}\$|[€£¥￥₹₽₩₪₺₫₴₦฿¢]|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|INR|SEK|NOK|DKK|PLN|BRL|"
    r"kr\.?|zł|Kč|Ft|Rs\.?|Fr\.|руб\.?|元|円"
)
LEADING_SIGNS = ("$", "£", "€", "¥", "₹")

_DAY = 86_400
_FAMILIES: tuple[dict[str, float], ...] = (
    {"µg μg mcg": 1e-6, "mg": 1e-3, "g gr gm gram grams 克": 1, "kg Kg KG kgs 千克 公斤": 1e3,
     "t 吨": 1e6, "oz": 28.349523125, "lb lbs": 453.59237},
    {"µm μm": 1e-6, "mm 毫米": 1e-3, "cm 厘米": 1e-2, "m 米": 1, "km 公里": 1e3,
     "in inch inches": 0.0254, "ft feet": 0.3048, "yd": 0.9144, "mi mile miles": 1609.344},
    {"ml mL ML cc CC 毫升": 1e-3, "cl cL": 1e-2, "dl dL": 0.1, "l L 升": 1, "m³ m3": 1e3},
    {"ms": 1e-3, "s sec secs second seconds 秒": 1, "min mins minute minutes 分钟": 60,
     "h hr hrs hour hours 小时": 3600, "day days 天": _DAY, "week weeks": 7 * _DAY,
     "month months": 365.25 / 12 * _DAY, "year years yr yrs": 365.25 * _DAY},
    {"m² m2 sqm": 1, "sqft": 0.09290304, "ha": 1e4, "km² km2": 1e6},
    {"km/h kph": 1, "mph": 1.609344, "m/s": 3.6},
    {"KB kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12},
    {"W": 1, "kW": 1e3, "MW": 1e6, "hp bhp": 745.7},
    {"Wh": 1, "kWh": 1e3, "MWh": 1e6},
    {"Hz": 1, "kHz": 1e3, "MHz": 1e6, "GHz": 1e9},
    {"mV": 1e-3, "V": 1, "kV": 1e3},
    {"kcal": 4.184, "kJ": 1},
    {"%": 1e-2, "‰": 1e-3},
    {"ppm": 1, "ppb": 1e-3},
    {"µg/l µg/L μg/l μg/L ug/l ug/L": 1e-3, "mg/l mg/L": 1, "mg/dl mg/dL": 10, "g/l g/L": 1e3},
    {"°C ℃": 1, "°F ℉": 5 / 9},
    {"$ US$ USD": 1}, {"€ EUR": 1}, {"£ GBP": 1}, {"元 CNY RMB": 1}, {"₹ INR Rs Rs.": 1},
)  # fmt: skip
_ZEROS = {"°F": 32.0, "℉": 32.0}
_SIZES = {
    name: (family, size)
    for family, sizes in enumerate(_FAMILIES)
    for names, size in sizes.items()
    for name in names.split()
}
MEASURES = "|".join(
    re.escape(name)
    for name in (*_SIZES, "°", "kmpl", "px")
    if not re.fullmatch(f"{CURRENCIES}|[%‰]", name)
)


def conversion(unit: str, wanted: str) -> tuple[float, float] | None:
    """The factor and then the offset that turn one unit into another, if any do."""
    if unit == wanted:
        return 1.0, 0.0
    if unit not in _SIZES or wanted not in _SIZES or _SIZES[unit][0] != _SIZES[wanted][0]:
        return None
    factor = _SIZES[unit][1] / _SIZES[wanted][1]
    return factor, _ZEROS.get(wanted, 0) - _ZEROS.get(unit, 0) * factor
