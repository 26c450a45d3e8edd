"""What an agent is told when it starts."""

from fastapi import APIRouter

router = APIRouter()
