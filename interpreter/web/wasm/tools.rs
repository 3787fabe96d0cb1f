//! The module that colours, checks and ports a listing.

mod exports;

use web::tools::reply_to;
