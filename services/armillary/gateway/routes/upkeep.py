"""Proposals for the memory."""

from fastapi import APIRouter

router = APIRouter()
