//! The module that runs a listing.

mod exports;

use web::player::reply_to;
