"""Writing candidates with the language model, and measuring each one for selection."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from polyseme.atoms.leads import Lead, find_leads
from polyseme.atoms.space import Space
from polyseme.define import Query
from polyseme.define.lm import prompts
from polyseme.define.lm.adapter import Adapter
from polyseme.define.lm.cache import converted
from polyseme.define.lm.convert import convert_encoder, convert_generator
from polyseme.define.lm.engine import Encoder, Generator
from polyseme.entries import PARTS_OF_SPEECH, Candidate
from polyseme.words import mentions

ENCODER = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
